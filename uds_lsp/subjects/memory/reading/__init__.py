"""From the text of a store's file to its entries."""
