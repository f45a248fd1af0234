"""Makes the weights of vampbic's network. It is not installed with the package."""
