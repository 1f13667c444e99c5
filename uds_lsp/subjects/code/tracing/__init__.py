"""Each spec and requirement with its code and tests, and what a test run says of them."""
