"""k-means segmentation: conventional, Dong's, and the fast path."""
