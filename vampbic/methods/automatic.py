"""The methods that need no tuning."""

from dataclasses import replace

from vampbic.base.streams import StreamSpec
from vampbic.methods.method import Method, Reads
from vampbic.methods.parameters import Parameter

VOICE = StreamSpec("voice", coefficients=20, frame=0.04, padded=True)
NETWORK = StreamSpec("network", hop=0.1, model="network", padded=True)
IDENTITY = replace(NETWORK, model="identity")
ACTIVITY = StreamSpec("activity", padded=True)

_CONTROLS = (
    Parameter(
        "sensitivity",
        0.5,
        "Higher finds more changes.",
        tuning=(0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7),
    ),
    replace(
        Parameter.seconds("shortest", 0.5, 0.1, 600, "No segment is shorter than this."),
        title="Shortest segment",
    ),
    Parameter(
        "sources",
        0,
        "How many voices or other sources there are, or 0 to find out.",
        high=50,
        title="Number of voices (0 = automatic)",
    ),
)

AUTO = Method(
    "auto",
    "Auto segments",
    "Finds where the speaker, the singer or the music changes. Start with this one.",
    "auto.method.Auto",
    _CONTROLS,
    (Reads(VOICE), Reads(NETWORK)),
)
CONVERSATION = Method(
    "conversation",
    "Conversation segments",
    "Finds who speaks when in interviews, calls and meetings. Slower than auto.",
    "auto.method.Conversation",
    _CONTROLS,
    (
        *AUTO.reads,
        Reads(ACTIVITY, (Parameter("model", "", "A local copy of the model.", in_plugin=False),)),
    ),
    modules=("onnxruntime", "huggingface_hub"),
)
