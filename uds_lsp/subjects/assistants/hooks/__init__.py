"""Answer the events of an assistant's client with what the project knows."""
