"""The optional channel where hosts read what was done, submitted and refused."""
