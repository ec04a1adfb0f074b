"""Train, export and evaluate Tactful's models."""

import os
import warnings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# The versions are pinned, so what peft's next release will drop is no news to a user.
warnings.filterwarnings("ignore", category=FutureWarning, module="peft")
