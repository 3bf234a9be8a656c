"""A 12-megapixel JPEG in 8 colors: the command beside its peers, and the window following k.

Each contestant is a process of its own, timed from its start until it has written its PNG.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from sklearn.datasets import load_sample_image

SIZE, TIMES = (4242, 2829), 5
_OPEN = "import sys; from PIL import Image; image = Image.open(sys.argv[1]); "
_SKLEARN = """
import numpy as np
from sklearn.cluster import KMeans
pixels = np.asarray(image).reshape(-1, 3)
sample = pixels[np.random.default_rng(0).integers(len(pixels), size={rows})]
model = KMeans(8, n_init={starts}, random_state=0).fit(sample.astype("f4"))
out = Image.fromarray(model.predict(pixels.astype("f4")).astype("u1").reshape(image.height, -1))
out.putpalette(np.rint(model.cluster_centers_).astype("u1").tobytes())
"""
_SAVE = "\nout.save(sys.argv[2], compress_level=3)"
_OURS = "import sys; from clusterlab.cli import main; sys.exit(main(['run', sys.argv[1], {}]))"
CONTESTANTS = {
    "ClusterLab": _OURS.format("'-k', '8', '--out', sys.argv[2]"),
    "ClusterLab, --pixels 1000000": _OURS.format("'--pixels', '1000000', '--out', sys.argv[2]"),
    "scikit-learn, 20,000 pixels, 10 starts": _OPEN
    + _SKLEARN.format(rows=20_000, starts=10)
    + _SAVE,
    "Pillow, median cut": _OPEN + "out = image.quantize(8, Image.Quantize.MEDIANCUT)" + _SAVE,
    "Pillow, fast octree": _OPEN + "out = image.quantize(8, Image.Quantize.FASTOCTREE)" + _SAVE,
}


def make_photograph(path):
    """The sample, enlarged, with a camera's grain so that it has as many colors as a real one."""
    large = Image.fromarray(load_sample_image("china.jpg")).resize(SIZE, Image.Resampling.LANCZOS)
    grain = 5 * np.random.default_rng(0).standard_normal((*SIZE[::-1], 3), np.float32)
    Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def seconds_and_megabytes(code, *paths):
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-c", code, *paths], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0
    return time.perf_counter() - began, peak / 1e6


def commands(photo):
    original = np.asarray(Image.open(photo), np.float32)
    outs = {name: photo.with_name(f"{place}.png") for place, name in enumerate(CONTESTANTS)}
    rounds = [  # in turns, so that a busy moment does not fall on one alone
        [seconds_and_megabytes(code, photo, outs[name]) for name, code in CONTESTANTS.items()]
        for _ in range(TIMES)
    ]
    for name, (seconds, megabytes) in zip(CONTESTANTS, np.median(rounds, axis=0), strict=True):
        error = np.mean((Image.open(outs[name]).convert("RGB") - original) ** 2, dtype=float)
        print(f"{name:40} {seconds:5.2f} s {megabytes:5.0f} MB   mean squared error {error:.1f}")


def in_the_window(photo):
    from window import create_application, open_window, pause, timed, wait

    application, shell = create_application(), open_window()
    shell.resize(1366, 738)
    workspace = shell.workspace
    pause(0.2)
    wait(lambda: not workspace.jobs.running)

    def until_repainted(act):
        def showing():
            return shell.views.picture and shell.views.picture.large.image.cacheKey()

        before = showing()
        act()
        wait(lambda: showing() and showing() != before)
        application.processEvents()

    def median_ms(acts):
        times = []
        for act in acts:
            times.append(timed(lambda act=act: until_repainted(act)))
            wait(lambda: not workspace.jobs.running)
        return f"median {np.median(times):4.0f} ms, longest {max(times):4.0f} ms"

    def set_k(k):
        return lambda: workspace.apply(workspace.document.with_settings(k=k), "k")

    print("Open   ", median_ms([lambda: shell.opener.open(photo)]))
    print("Run    ", median_ms([shell.playback.run]))
    print("A step ", median_ms([shell.playback.back] * 20))
    workspace.seek(None)
    wait(lambda: not workspace.jobs.running)
    print("A new k", median_ms(set_k(k) for k in range(2, 17) if k != 8))
    shell.close_unasked()
    workspace.jobs.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLUSTERLAB_HOME"] = folder
        make_photograph(path := Path(folder, "photo.jpg"))
        commands(path)
        in_the_window(path)
