"""Reading Java. The reader in `declarations` builds on the one in `values`."""
