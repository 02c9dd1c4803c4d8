"""The building blocks that quantization and segmentation share."""
