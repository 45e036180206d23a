"""Builds and measures the models. Only this package imports torch or scikit-learn."""
