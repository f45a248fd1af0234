from .adapters import load as load
from .adapters import save as save
from .archive.splitting import split as split
from .archive.summary import summary as summary
from .errors import AudioError as AudioError
from .errors import LabelError as LabelError
from .errors import ModelError as ModelError
from .errors import OutputError as OutputError
from .errors import SettingsError as SettingsError
from .errors import VampbicError as VampbicError
from .evaluation.comparison import compare as compare
from .evaluation.metrics import Score as Score
from .evaluation.metrics import evaluate as evaluate
from .evaluation.metrics import weighted as weighted
from .evaluation.systems import installed_systems as installed_systems
from .evaluation.tuning import sweep as sweep
from .evaluation.tuning import tune as tune
from .methods import METHODS as METHODS
from .pipeline import segment as segment
from .plugin.search_path import plugin_path as plugin_path
from .segmentation import Annotation as Annotation
from .segmentation import Curve as Curve
from .segmentation import Segment as Segment
from .segmentation import Segmentation as Segmentation

__version__: str
