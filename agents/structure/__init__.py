"""Reading observations and scoring actions by what a game declares, on NumPy or on torch."""
