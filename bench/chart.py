"""Draws compile times beside DXC's as an SVG picture: a dot for each shader, on logarithmic axes."""

import math
from pathlib import Path

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 720, 400, 64, 48, 36, 48


class Axis:
    def __init__(self, values: list[float], start: int, end: int) -> None:
        self.low, self.high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        self.start, self.end = start, end

    def place(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * (math.log10(value) - self.low) / (self.high - self.low), 1)

    def ticks(self) -> list[float]:
        return [step * 10.0**power for power in range(self.low, self.high) for step in (1, 2, 5)] + [10.0**self.high]


def label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'


def write_chart(path: Path, times: list[tuple[float, float]]) -> None:
    """Each pair is DXC's time and dxkiln's, in milliseconds."""
    points = [(theirs, theirs / ours) for theirs, ours in times]
    across = Axis([time for time, _ in points], LEFT, WIDTH - RIGHT)
    up = Axis([gain for _, gain in points], HEIGHT - BOTTOM, TOP)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" '
             'font-size="13">', '<rect width="100%" height="100%" fill="white"/>']
    for time in across.ticks():
        parts += [f'<path d="M{across.place(time)} {up.start}V{up.end}" stroke="#ddd"/>',
                  label(across.place(time), up.start + 18, f"{time:,g}")]
    for gain in up.ticks():
        parts += [f'<path d="M{across.start} {up.place(gain)}H{across.end}" stroke="#ddd"/>',
                  label(LEFT - 8, up.place(gain) + 4, f"{gain:g}x", "end")]
    dots = "".join(f"M{across.place(time)} {up.place(gain)}h0" for time, gain in points)
    parts += [f'<path d="{dots}" stroke="#c2410c" stroke-opacity="0.7" stroke-width="4" stroke-linecap="round"/>',
              label(LEFT, TOP - 14, f"How many times as fast as DXC, on each of {len(points)} shaders", "start"),
              label(WIDTH / 2, HEIGHT - 8, "DXC's time (ms)"), "</svg>\n"]
    path.write_text("\n".join(parts))
