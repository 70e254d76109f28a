"""Scales pictures as the manual says, in floating point."""

from fractions import Fraction
from math import ceil

import numpy as np


def weights(side, scale, nearest):
    """A row for each new pixel, with the share of each old one."""
    new = np.arange(ceil(side * scale))
    if nearest:
        return np.eye(side)[((2 * new + 1) * scale.denominator // (2 * scale.numerator)).clip(max=side - 1)]
    if scale > 1:
        centres = ((new + 0.5) / float(scale) - 0.5).clip(0, side - 1)
        return (1 - np.abs(centres[:, None] - np.arange(side))).clip(0)
    edges = np.minimum(np.arange(len(new) + 1) / float(scale), side)
    cover = np.diff(np.clip(edges[:, None] - np.arange(side), 0, 1), axis=0)
    return cover / cover.sum(1, keepdims=True)


def scaled(pixels, scale, nearest=False):
    """Mixed in linear light and by alpha."""
    color, alpha = pixels[..., :3] / 255, pixels[..., 3:] / 1.0
    light = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
    rows, columns = (weights(side, Fraction(str(scale)), nearest) for side in pixels.shape[:2])
    mixed = columns @ np.tensordot(rows, np.dstack([light * alpha, alpha]), 1)
    light = mixed[..., :3] / np.maximum(mixed[..., 3:], 1e-9)
    color = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.dstack([color * 255, mixed[..., 3:]])
