"""Small pictures with known colors."""

import numpy as np
from PIL import ImageCms

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 180, 60), (30, 50, 210), (240, 220, 40)


def quarters(height=32, width=48):
    """(height, width, 3) red and green over blue and yellow."""
    colors = np.array([[RED, GREEN], [BLUE, YELLOW]], np.uint8)
    return colors.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def photograph(height=200, width=300, seed=0):
    """The quarters, shaded and grainy, so that most pixels differ."""
    grain = np.random.default_rng(seed).normal(0, 12, (height, width, 3))
    shade = np.linspace(0.6, 1, width)[:, None]
    return (quarters(height, width) * shade + grain).clip(0, 255).astype(np.uint8)


def profile_with_red_and_blue_swapped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    return swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
