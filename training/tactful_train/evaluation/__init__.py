"""Measure the int8 models through the product."""
