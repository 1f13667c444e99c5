"""Judging entries and stores: their state, their health, and what to do about them."""
