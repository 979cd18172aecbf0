"""The real engines, each used where it is installed."""

import os
import shutil
import subprocess

import pytest

_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <InvariantGlobalization>true</InvariantGlobalization>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>
  </PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>
"""


def _says(*command):
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout


def _each(**found):
    """Those that are here. CI has only the first, so no other is reported as skipped."""
    here = [pytest.param(value, id=name) for name, value in found.items() if value]
    return here or [pytest.param(None, marks=pytest.mark.skip(f"needs {' or '.join(found)}"))]


def _mono(folder, *sources):
    program = folder / "program.exe"
    subprocess.run(["mcs", "-warnaserror", "-checked", f"-out:{program}", *sources], check=True)
    return ["mono", program]


def _dotnet(folder, *sources):
    project = folder / "project" / "program.csproj"
    project.parent.mkdir()
    project.write_text(_PROJECT.format("".join(f'<Compile Include="{s}" />' for s in sources)))
    quiet = os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1"}
    # The empty folder is its only source of packages, of which it needs none.
    options = "--disable-build-servers", "--source", project.parent, "-o", folder / "built"
    subprocess.run(["dotnet", "build", project, *options], check=True, env=quiet)
    return ["dotnet", folder / "built" / "program.dll"]


HAS_MONO = bool(shutil.which("mcs") and shutil.which("mono"))
# Each builds sources in a folder, and gives the command that runs them.
COMPILERS = _each(mono=HAS_MONO and _mono, dotnet=_says("dotnet", "--list-sdks") and _dotnet)

GODOT_4 = next((n for n in ("godot4", "godot") if _says(n, "--version").startswith("4.")), None)
GODOTS = _each(
    godot3=shutil.which("godot3-server") and ("godot3-server",),
    godot4=GODOT_4 and (GODOT_4, "--headless"),
)


def printed(text):
    """The lines that a program marked with ">", among those of its engine."""
    return [line[2:] for line in text.splitlines() if line.startswith("> ")]


def run_godot(godot, folder, script, *options):
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(folder))
    return subprocess.run(
        [*godot, "-s", script, *options],
        cwd=folder,
        env=os.environ | homes,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,  # Godot waits for ever after an error in a script
    )
