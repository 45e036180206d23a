"""Guesses ratings: the encoders and the ONNX models that read them."""
