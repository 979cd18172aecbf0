from typing import Annotated

import typer

from tide.archive import limits
from tide.common.arguments import at_most_one
from tide_cli.commands.archive.inputs import ActionCap, Mistakes, World, WorldChoices, policy_option
from tide_cli.errors import INTERRUPTED, CommandError
from tide_cli.inputs import options


def play(
    *,
    source: Annotated[
        str | None, typer.Argument(metavar="WORLD", help="The same as --world.", show_default=False)
    ] = None,
    seed: Annotated[
        str | None, options.text_option("--seed", "SEED", "The game to deal: any 32-bit number.")
    ] = None,
    resume: Annotated[
        str | None, options.text_option("--resume", "LOG", "Go on with a saved game.")
    ] = None,
    world: World = None,
    choices: WorldChoices,
    policy: Annotated[
        str | None, policy_option("Watch a bot play: greedy, search or random.")
    ] = None,
    mistakes: Mistakes = None,
    action_cap: ActionCap = limits.DEFAULT_ACTION_CAP,
    log_path: Annotated[
        str | None,
        options.text_option("--log", "FILE", "Save the game here. Default: archive-SEED.json."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Play a game in the terminal, or watch a bot play it.

    The game is saved after every action, so Ctrl-C loses nothing.

    \b
    Examples:
      tide archive play --seed 1
      tide archive play --resume archive-1.json
      tide archive play --seed 1 --policy greedy
    """
    from tide.archive.logs.log import Log
    from tide.archive.logs.replay import replay
    from tide_cli.commands.archive import inputs, worlds
    from tide_cli.commands.archive.playing import SavedGame, claim_log, converse
    from tide_cli.reports.archive.replay import fault_error

    worlds.refuse_both(source, world)
    world = world if source is None else source
    at_most_one(seed=seed, resume=resume)
    bot = None if policy is None else inputs.parse_policy(policy)
    if mistakes is not None and bot is None:
        raise CommandError("--mistakes is for a bot.", "Add --policy greedy, or leave it out.")
    share_of_mistakes = inputs.parse_mistakes(mistakes)
    worlds.mention_unused_file(world, resume)
    opened = worlds.WorldOpener(choices).open(world)
    if resume is not None:
        log, opened = inputs.open_log(resume, opened)
    elif seed is not None:
        log = Log(inputs.parse_seed(seed), policy=bot)
    else:
        raise CommandError(
            "A game needs a seed.", "Add --seed 1 (any 32-bit number), or --resume with a log."
        )
    so_far = replay(opened.world, log)
    if so_far.fault:
        raise fault_error(resume or "", so_far, so_far.fault)

    # A trace's states, or a game that a bot takes over, must not be written over.
    own_log = None if log.annotated or bot else resume
    spared = worlds.world_files(choices, world)
    file = claim_log(log_path, own_log, seed=log.seed, force=force, spared=spared)
    saved = SavedGame(opened, log, so_far, file)
    try:
        if bot:
            saved.watch(bot, mistakes=share_of_mistakes, cap=action_cap)
        else:
            converse(saved)
    except KeyboardInterrupt:
        print()
        saved.close()
        raise typer.Exit(INTERRUPTED) from None
    saved.close()
