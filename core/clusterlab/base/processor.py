"""Whether the processor can run NumPy, polars and Qt, which would crash it without a word."""

import sys

_TOO_OLD = (
    "ClusterLab cannot run on this processor, which lacks SSE4.2. Intel's have had it since about "
    "2009, and AMD's since 2011. In a virtual machine, set the processor's type to the host's."
)
_CPU_INFO = "/proc/cpuinfo"
_WINDOWS_SSE4_2, _FIRST_WINDOWS_TO_KNOW = 38, 19041


def require_sse4_2() -> None:
    if _lacks_sse4_2():
        raise ImportError(_TOO_OLD)


def _lacks_sse4_2() -> bool:
    """False for Arm, and wherever the system does not say."""
    if sys.platform == "win32":
        import ctypes

        knows = "AMD64" in sys.version and sys.getwindowsversion().build >= _FIRST_WINDOWS_TO_KNOW
        return knows and not ctypes.windll.kernel32.IsProcessorFeaturePresent(_WINDOWS_SSE4_2)
    try:
        with open(_CPU_INFO, "rb") as lines:  # noqa: PTH123 (pathlib is slow to import)
            flags = next((line.split() for line in lines if line.startswith(b"flags")), [])
    except OSError:
        return False
    return b"sse2" in flags and b"sse4_2" not in flags
