"""The Vamp plugin: a C bridge in the host, a Python worker beside it, and their installer."""
