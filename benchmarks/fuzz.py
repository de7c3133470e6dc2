"""Feeds each reader damaged files, under caps on time and memory. For Linux.

python benchmarks/fuzz.py [READER ...] [--cases 1000] [--seed 0] [--keep FOLDER]

A finding is any exception but ShosaError, a warning, a pose that is not finite, or a cap that is
passed. The first file for each is kept, and the exit status is then 1.
"""

import argparse
import faulthandler
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fuzzing.readers import READERS, accepts, damaged

MOST_SECONDS = 5.0  # of the processor, for one file
MOST_BYTES = 1_000_000_000  # beyond what the sound samples needed
STUCK = 300  # s on the clock, after which compiled code that no signal reaches is ended


class TooSlowError(BaseException):
    pass


def _too_slow(*_):
    raise TooSlowError


def _cap_memory():
    pages = int(Path("/proc/self/statm").read_text().split()[0])
    limit = pages * resource.getpagesize() + MOST_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (limit, resource.RLIM_INFINITY))


def fuzz(name, cases, seed, keep):
    use, make = READERS[name]
    findings, accepted, slowest = set(), 0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
        for sample in (samples := make(Path(folder))):
            use(sample)
        _cap_memory()
        for case in range(cases):
            with damaged(samples, random.Random(f"{name} {seed} {case}")) as path:
                faulthandler.dump_traceback_later(STUCK, exit=True)
                began = time.process_time()
                signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
                try:
                    accepted += accepts(use, path)
                except (Exception, TooSlowError) as error:
                    frames = traceback.extract_tb(error.__traceback__)
                    last = ([each for each in frames if "/shosa/" in each.filename] or frames)[-1]
                    where = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
                    if where not in findings:
                        findings.add(where)
                        keep.mkdir(parents=True, exist_ok=True)
                        kept = shutil.copy(path, keep / f"{name}-{seed}-{case}-{path.name}")
                        print(f"  {where}: {error!s:.120} ({kept})", flush=True)
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)
                slowest = max(slowest, time.process_time() - began)
    print(
        f"{name:15}{cases:6} files, {accepted} accepted, {len(findings)} findings, "
        f"the slowest {slowest:.2f} s",
        flush=True,
    )
    return len(findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("readers", nargs="*", default=list(READERS), metavar="READER")
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("findings"))
    options = parser.parse_args()
    if unknown := set(options.readers) - set(READERS):
        parser.error(f"{', '.join(unknown)}: the readers are {', '.join(READERS)}")
    signal.signal(signal.SIGPROF, _too_slow)
    found = [fuzz(name, options.cases, options.seed, options.keep) for name in options.readers]
    sys.exit(any(found))


if __name__ == "__main__":
    main()
