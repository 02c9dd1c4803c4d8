"""The size, look and speed of `fewhue shrink` on clips, beside gifski, ffmpeg and gifsicle.

Give it a folder of videos and GIF files. It needs those three programs on the path. From each
clip it takes 40 frames at 10 a second, 480 pixels wide unless its name begins with "screen".
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageSequence
from scipy.ndimage import maximum_filter
from ssimulacra2 import compute_ssimulacra2

from benchmarks.common import fewhue, print_versions, timed_in_turns
from benchmarks.peers import run
from lib.shrinking.error import DEFAULT_QUALITY

FRAMES, RATE, WIDTH = 40, 10, 480
SCORED = range(1, FRAMES, 7)
QUALITY_STEP = 10
PALETTE_FILTERS = "split[a][b];[a]palettegen[p];[b][p]paletteuse"


class Verdict(NamedTuple):
    size: int
    score: float
    flicker: float


def shown(path: Path) -> np.ndarray:
    """What a GIF shows in the middle of each tenth of a second, however it has merged frames."""
    frames: list[np.ndarray] = []
    elapsed = 0
    for frame in ImageSequence.Iterator(Image.open(path)):
        elapsed += frame.info["duration"]
        frames += [np.array(frame.convert("RGB"))] * (round(elapsed * RATE / 1000) - len(frames))
    return np.array(frames + frames[-1:] * FRAMES)[:FRAMES]


def judge(sources: np.ndarray, path: Path) -> Verdict:
    """Flicker is the mean change where the source's 5×5 pixels moved by at most 2 levels."""
    frames, scores = shown(path), []
    pair = str(path.with_name("source.png")), str(path.with_name("result.png"))
    for index in SCORED:
        for clip, name in zip((sources, frames), pair, strict=True):
            Image.fromarray(clip[index]).save(name, compress_level=1)
        scores.append(compute_ssimulacra2(*pair))
    moves, changes = (np.abs(np.diff(clip.astype(np.int16), axis=0)) for clip in (sources, frames))
    is_still = maximum_filter(moves.max(axis=3), (1, 5, 5)) <= 2
    return Verdict(path.stat().st_size, float(np.mean(scores)), float(changes[is_still].mean()))


def size_at(score: float, default: Verdict, ours: Callable[[int], Verdict]) -> float:
    """Our size at a peer's score, between the two qualities that enclose it."""
    verdicts, step = [default], -QUALITY_STEP if default.score > score else QUALITY_STEP
    for quality in range(DEFAULT_QUALITY + step, -1 if step < 0 else 101, step):
        verdicts.append(ours(quality))
        if (verdicts[-1].score > score) != (default.score > score):
            break
    sizes, scores, _ = np.array(sorted(verdicts[-2:], key=lambda verdict: verdict.score)).T
    return float(np.exp(np.interp(score, scores, np.log(sizes), right=np.inf)))


def write_frames(clip: Path, folder: Path) -> np.ndarray:
    folder.mkdir()
    scale = "" if clip.name.startswith("screen") else f",scale={WIDTH}:-2:flags=lanczos"
    cut = "-vf", f"fps={RATE}{scale}", "-frames:v", FRAMES, "-pix_fmt", "rgb24"
    run("ffmpeg", "-i", clip, *cut, folder / "%02d.png")
    files = sorted(folder.iterdir())
    sources = np.array([np.array(Image.open(file)) for file in files])
    for file, rgb in zip(files, sources, strict=True):  # Without color tags, which only we apply.
        Image.fromarray(rgb).save(file)
    return sources


def compare_times(folder: Path, width: int) -> None:
    ours = partial(fewhue, "shrink", folder, f"--fps={RATE}", "-o", folder.with_name("ours.gif"))
    options = "--fps", RATE, "-W", width, "-o", folder.with_name("gifski.gif")
    own, other = timed_in_turns(
        ours, partial(run, "gifski", *options, *sorted(folder.iterdir())), 3
    )
    print(f"  {own:.2f} s, and gifski {other:.2f} s ({own / other:.2f}×)")


def compare_sizes(folder: Path, sources: np.ndarray) -> float:
    """From the files that were timed. Returns our size at gifski's score, over its size."""
    target, peer = folder.with_name("ours.gif"), folder.with_name("ffmpeg.gif")

    def shrink(*arguments: str | Path) -> Path:
        fewhue("shrink", *arguments, "-o", target, "--force")
        return target

    def from_frames(quality: int) -> Verdict:
        return judge(sources, shrink(folder, f"--fps={RATE}", f"--quality={quality}"))

    ours, gifski = judge(sources, target), judge(sources, folder.with_name("gifski.gif"))
    share = size_at(gifski.score, ours, from_frames) / gifski.size
    run("ffmpeg", "-y", "-r", RATE, "-i", folder / "%02d.png", "-vf", PALETTE_FILTERS, peer)
    print(f"  {share:.2f}× gifski's size at its score")
    for name, verdict in ("Fewhue", ours), ("gifski", gifski), ("ffmpeg", judge(sources, peer)):
        print(
            f"  {name} {verdict.size:9,} bytes  {verdict.score:.1f}  flicker {verdict.flicker:.3f}"
        )

    # ffmpeg's file stands for a GIF that a user already has.
    existing, lossy = shown(peer), folder.with_name("lossy.gif")
    run("gifsicle", "-O3", "--lossy=30", peer, "-o", lossy)
    gifsicle = judge(existing, lossy)

    def from_gif(quality: int) -> Verdict:
        return judge(existing, shrink(peer, f"--quality={quality}"))

    size = size_at(gifsicle.score, from_gif(DEFAULT_QUALITY), from_gif)
    print(f"  From ffmpeg's file: {size / gifsicle.size:.2f}× gifsicle's size at its score")
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of clips")
    parser.add_argument("--times", action="store_true", help="skip the judging, which is slow")
    options, shares = parser.parse_args(), []
    print_versions("ssimulacra2")
    for clip in sorted(options.folder.iterdir()):
        print(clip.stem)
        with tempfile.TemporaryDirectory() as scratch:
            sources = write_frames(clip, folder := Path(scratch, "frames"))
            compare_times(folder, sources.shape[2])
            if not options.times:
                shares.append(compare_sizes(folder, sources))
    if shares:
        print(f"Size at gifski's score {np.mean(shares):.2f}×, and at worst {max(shares):.2f}×")


if __name__ == "__main__":
    main()
