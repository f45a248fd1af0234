import essentia.standard as es
import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

import vampbic
from support import RATE, SAMPLES, coloured, speech
from vampbic.audio.blocks import array_blocks
from vampbic.base.streams import StreamSpec
from vampbic.features import cepstra, described, extract
from vampbic.features.plp import all_pole_cepstra
from vampbic.methods.automatic import VOICE


def frames(samples, kind, coefficients=12, **options):
    wanted = StreamSpec(kind, coefficients, frame=0.02, hop=0.01, **options)
    return extract(array_blocks(samples, RATE), [wanted]).streams[wanted].frames


def test_mfccs_are_those_of_essentias_documented_loop():
    sound = coloured(0, (0, 1), (1, 1))
    window = es.Windowing(type="hamming", size=320, zeroPadding=192)
    mfcc = es.MFCC(inputSize=257, sampleRate=RATE, lowFrequencyBound=50, highFrequencyBound=8000)
    pieces = [sound[160 * k - 80 : 160 * k + 240] for k in range(1, 199)]
    theirs = [mfcc(es.Spectrum(size=512)(window(p - p.mean())))[1][1:] for p in pieces]
    ours = frames(sound, "mfcc")
    assert len(ours) == 200
    assert np.abs(ours[1:199] - theirs).max() < 0.002 * np.abs(theirs).max()


def test_energy_and_derivatives_of_a_steady_crescendo():
    time = np.arange(RATE) / RATE
    found = frames(np.cos(2000 * np.pi * time) * 10**time, "mfcc", energy=True, derivatives=2)
    assert found.shape == (100, 39)
    assert found[10:90, 13] == pytest.approx(0.2, abs=1e-3)  # 20 dB a second.
    assert found[10:90, 26] == pytest.approx(0, abs=1e-3)


def test_all_pole_cepstra_match_the_log_spectrum_of_scipys_predictor():
    power = np.random.default_rng(0).uniform(0.5, 3, 21)
    correlation = np.fft.irfft(power)
    predictor = solve_toeplitz(correlation[:12], correlation[1:13])
    cepstrum = np.fft.irfft(-2 * np.log(np.abs(np.fft.rfft(np.r_[1, -predictor], 4096))))
    assert all_pole_cepstra(power[None], 12)[0] == pytest.approx(cepstrum[1:13])


def test_rasta_takes_out_a_fixed_filter():
    filtered = lfilter([1, -0.7], [1], speech())

    def shift(kind):
        return np.abs((frames(speech(), kind) - frames(filtered, kind))[100:].mean(axis=0)).max()

    assert shift("rasta-plp") < shift("plp") / 10


@pytest.mark.parametrize(("hertz", "pitch_class"), [(440, 0), (261.6, 3), (1318.5, 7)])
def test_chroma_names_the_note(hertz, pitch_class):
    tone = np.cos(2 * np.pi * hertz * np.arange(RATE) / RATE)
    assert frames(tone, "chroma").mean(axis=0).argmax() == pitch_class


@pytest.mark.parametrize("features", ["mfcc", "mel", "plp", "rasta-plp"])
def test_each_kind_of_feature_finds_a_change(features):
    sound = coloured(0, (0, 6), (1, 6))
    result = vampbic.segment(sound, sample_rate=RATE, method="metric", features=features, alpha=1.5)
    assert result.boundaries == pytest.approx([6], abs=0.3)


@pytest.mark.parametrize("features", ["mfcc", "mel", "plp", "rasta-plp", "chroma"])
@pytest.mark.parametrize("coefficients", [2, 39])
def test_frames_stay_finite_through_digital_silence(features, coefficients):
    sound = np.r_[speech()[:RATE], np.zeros(RATE), speech()[:RATE]]
    found = frames(sound, features, coefficients, energy=True)
    assert found.shape == (300, 13 if features == "chroma" else coefficients + 1)
    assert np.isfinite(found).all()


def voice(samples):
    return extract(array_blocks(samples, RATE), [VOICE]).streams[VOICE]


def test_the_default_frames_are_essentias_mfccs_of_a_blurred_spectrum():
    size, sound = VOICE.frame_samples, speech()[RATE : 2 * RATE]
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    mfcc = es.MFCC(
        inputSize=len(hertz[::2]),
        sampleRate=RATE,
        lowFrequencyBound=50,
        highFrequencyBound=8000,
        numberCoefficients=20,
    )
    ours = voice(sound).frames
    for number in (5, 20, 40):
        piece = sound[320 * number + 160 - size // 2 :][:size]
        power = np.abs(np.fft.rfft((piece - piece.mean()) * np.hanning(size)) / size) ** 2
        shape = power / power.sum() + 1e-8
        blurred = [
            np.average(shape, weights=(1 - abs(hertz - f) / 350).clip(0)) for f in hertz[::2]
        ]
        assert ours[number, 0] == pytest.approx(10 * np.log10(power.sum()), abs=0.01)
        assert ours[number, 2:] == pytest.approx(
            mfcc(np.sqrt(blurred, dtype="f4"))[1][1:], abs=0.05
        )


def test_the_default_frames_follow_the_vowel_more_than_the_note():
    def sung(pitch, formant):
        harmonics = np.arange(pitch, 7900, pitch)[:, None]
        waves = np.cos(2 * np.pi * harmonics * np.arange(RATE) / RATE)
        return voice((waves / (1 + abs(harmonics - formant) / 200)).sum(axis=0)).frames[9, 2:]

    other_note, other_vowel = (
        np.linalg.norm(sung(200, 700) - sung(*x)) for x in ((280, 700), (200, 1800))
    )
    assert other_note < other_vowel / 4


def test_a_padded_stream_keeps_its_grid_over_leading_zeros():
    plain, led = voice(speech()[:RATE]), voice(np.r_[np.zeros(RATE + 80), speech()[:RATE]])
    assert led.grid.time_of(50) == pytest.approx(1.005)
    assert np.isnan(led.frames[:50]).all()
    assert np.array_equal(led.frames[50:], plain.frames)


@pytest.fixture
def hide_essentia(monkeypatch):
    def hide():
        for module in (cepstra, described):
            monkeypatch.setattr(module, "HAS_ESSENTIA", False)

    return hide


@pytest.mark.parametrize(
    "spec", [VOICE, StreamSpec("mfcc", 39), StreamSpec("mel", 39), StreamSpec("mel", 96, 0.064)]
)
def test_numpys_frames_are_essentias(hide_essentia, spec):
    sound = np.r_[speech()[: 9 * RATE], np.zeros(RATE), np.cos(np.arange(RATE))]
    theirs = extract(array_blocks(sound, RATE), [spec]).streams[spec].frames
    hide_essentia()
    ours = extract(array_blocks(sound, RATE), [spec]).streams[spec].frames
    assert ours.dtype == theirs.dtype
    assert np.abs(ours - theirs).max() < 0.02  # In dB, among values of hundreds.


@pytest.mark.parametrize("method", ["auto", "dcap"])
def test_numpys_boundaries_are_essentias(hide_essentia, method):
    def segments():
        results = (vampbic.segment(path, method=method) for path in sorted(SAMPLES.glob("*.ogg")))
        return [(part.start, part.label) for result in results for part in result]

    theirs = segments()
    hide_essentia()
    assert segments() == theirs


@pytest.mark.parametrize("features", ["plp", "rasta-plp", "chroma"])
def test_features_that_need_essentia_say_so(hide_essentia, features):
    hide_essentia()
    with pytest.raises(vampbic.SettingsError, match="need Essentia"):
        frames(speech(), features)
