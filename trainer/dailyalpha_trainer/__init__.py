"""Fits one seed of one model to features that the engine computed, and exports it to ONNX."""
