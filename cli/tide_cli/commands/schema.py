import json

from tide.config.templates import json_schema
from tide_cli.inputs import options
from tide_cli.output.destination import choose_output


def schema(output_path: options.OutputPath = None, force: options.ForceOutput = False) -> None:
    """Print a JSON Schema of the config, for editors.

    Begin a config with the line "#:schema tide.schema.json" and then a blank one.

    \b
    Example:
      tide schema -o tide.schema.json
    """
    output = choose_output("json", output_path, ["json"], force=force)
    output.write([json.dumps(json_schema(), indent=2), "\n"])
