"""What every layer uses: errors, limits, wording, the clock, versions and taking turns."""
