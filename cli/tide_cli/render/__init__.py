"""One file a format. Renderers lay out what they are given and compute nothing."""
