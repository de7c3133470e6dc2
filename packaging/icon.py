"""Draws the icon, a figure waving, into the file that is named."""

import sys

from PIL import Image, ImageDraw

SIDE = 512  # pixels
FINE = 20  # pixels drawn for each of the 100 units of a side, before shrinking
VERMILION, PAPER, GOLD = "#cc4d33", "#f2ede0", "#edbd54"
ROBE = [(43, 40), (53, 40), (55, 58), (61, 84), (35, 84), (41, 58)]
ARMS = [(42, 42), (33, 53), (32, 65)], [(54, 42), (67, 38), (71, 23)]
SASH = [(38.7, 54), (57.3, 54), (58.5, 61), (37.5, 61)]


def draw() -> Image.Image:
    image = Image.new("RGBA", (100 * FINE, 100 * FINE), VERMILION + "00")
    pen = ImageDraw.Draw(image)

    def fine(points: list) -> list[tuple[float, float]]:
        return [(x * FINE, y * FINE) for x, y in points]

    def stroke(points: list, width: int) -> None:
        pen.line(fine(points), PAPER, width * FINE)
        for point in fine(points):
            pen.circle(point, width * FINE / 2, PAPER)

    pen.rounded_rectangle(fine([(4, 4), (96, 96)]), 20 * FINE, VERMILION)
    pen.circle((47 * FINE, 25 * FINE), 9.5 * FINE, PAPER)
    pen.polygon(fine(ROBE), PAPER)
    stroke([*ROBE, ROBE[0]], 4)
    for arm in ARMS:
        stroke(arm, 7)
    pen.polygon(fine(SASH), GOLD)
    pen.arc(fine([(52, 11), (84, 43)]), -60, 10, GOLD, 3 * FINE)
    return image.resize((SIDE, SIDE), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    draw().save(sys.argv[1])
