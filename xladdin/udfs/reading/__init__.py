"""Cells in, plain values out. Every rule about what a range means is in this package."""
