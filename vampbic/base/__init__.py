"""What every layer uses: array types, limits, time grids and atomic writes."""
