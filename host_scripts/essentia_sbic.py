"""The peer: MFCC and SBic in Essentia alone, as its documentation would have you write them.

usage: essentia_sbic.py [AUDIO]
"""

import sys
from pathlib import Path

import essentia.standard as es
import numpy as np


def boundaries(path: Path) -> list[float]:
    rate = es.MetadataReader(filename=str(path))()[-2]  # Resampling would cost more than it saves.
    samples = es.MonoLoader(filename=str(path), sampleRate=rate)()
    length, hop = rate // 50, rate // 100
    fft = 2 ** length.bit_length()
    taper = es.Windowing(type="hamming", size=length, zeroPadding=fft - length)
    spectrum = es.Spectrum(size=fft)
    mfcc = es.MFCC(inputSize=fft // 2 + 1, sampleRate=rate, highFrequencyBound=min(rate / 2, 8000))
    cepstra = [mfcc(spectrum(taper(piece)))[1] for piece in es.FrameGenerator(samples, length, hop)]
    sbic = es.SBic(cpw=4, size1=600, inc1=50, size2=300, inc2=10, minLength=100)
    return (sbic(np.ascontiguousarray(np.transpose(cepstra)))[1:-1] * hop / rate).tolist()


if __name__ == "__main__":
    sample = Path(__file__).parents[1] / "sample_audio" / "speakers.ogg"
    print(*boundaries(Path(sys.argv[1]) if sys.argv[1:] else sample), sep="\n")
