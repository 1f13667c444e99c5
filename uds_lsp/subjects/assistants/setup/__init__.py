"""Put our hooks and our server into a client's project settings, and take them out again."""
