# Any round's deck, without dealing all the rounds before it. A deck depends on the round before
# only through that round's tail, so start a few rounds back and allow for every tail. If they
# all lead to one deck, the real history does too. If not, start twice as far back.

const Epoch = preload("tide_epoch.gd")
const StableHash = preload("stable_hash.gd")
const SALT_DECK = 2
const SALT_REPEAT = 3
const SALT_OVERLAP = 4
const DECKS_KEPT = 16

var _seed: int
var _epoch: Epoch
var _kept: Dictionary = {}


func _init(world_seed: int, epoch: Epoch) -> void:
	_seed = world_seed
	_epoch = epoch


func bare_shuffle(deal: int) -> Array:
	var pool: Array = _epoch.period_of_round(deal).pool
	return StableHash.shuffled(pool, StableHash.of(_seed, [SALT_DECK, deal]))


func deck(deal: int) -> Array:
	if not _kept.has(deal):
		var dealt: Array = _look_back(deal)
		if _kept.size() >= DECKS_KEPT:
			_kept.clear()
		_kept[deal] = dealt
	return _kept[deal]


func _look_back(deal: int) -> Array:
	var undealt: Array = []
	var next_proof: int = 4
	var dealt: Array = []
	while dealt.size() == 0:
		var period: Dictionary = _epoch.period_of_round(deal)
		if period.pool.size() <= 2:
			deal = period.first_round  # one or two lands never change their order
		if _kept.has(deal):
			dealt = _deal_forward(_kept[deal], undealt, 0)
		elif deal == _epoch.periods[0].first_round:
			dealt = _deal_forward(bare_shuffle(deal), undealt, 0)
		else:
			var keys = {"number": deal, "shuffle": bare_shuffle(deal), "overlap": period.overlap}
			keys["old_overlap"] = _epoch.period_of_round(deal - 1).overlap
			undealt.push_front(keys)
			deal -= 1
			if undealt.size() == next_proof:
				dealt = _prove(undealt)
				next_proof *= 2
	return dealt


# The deck of the last of the rounds, or [] if it could depend on earlier ones.
func _prove(rounds: Array) -> Array:
	var first: Dictionary = rounds[0]
	var suspects: Array = _suspects_after(first, first.shuffle)
	if first.overlap <= 4 and first.shuffle.size() < first.overlap * first.overlap:
		return _follow_tails(_tails_from(suspects, first.overlap), rounds)
	for place in range(1, rounds.size()):
		if _movable_suspects(rounds[place], suspects).size() == 0:
			return _deal_forward(rounds[place].shuffle, rounds, place + 1)
		suspects = _suspects_after(rounds[place], suspects)
	return []


func _movable_suspects(undealt: Dictionary, suspects: Array) -> Array:
	var cards: Array = undealt.shuffle
	var places: Array = range(1 if undealt.old_overlap == 0 else undealt.old_overlap)
	if cards.size() > 1 and cards[0] in suspects:
		places.append(_repeat_swap(undealt))  # rule (a) brings it to the head, for rule (b)
	var movable: Array = []
	for place in places:
		if cards[place] in suspects and not cards[place] in movable:
			movable.append(cards[place])
	return movable


# A card ends in the tail if it was shuffled there, or if a seam rule sent it there.
func _suspects_after(undealt: Dictionary, suspects: Array) -> Array:
	var after: Array = _movable_suspects(undealt, suspects)
	for card in _tail(undealt.shuffle, undealt.overlap):
		if not card in after:
			after.append(card)
	return after


# Every choice of `length` suspects, with each of them as the last card.
func _tails_from(suspects: Array, length: int) -> Array:
	var tails: Array = []
	for choice in range(1 << suspects.size()):
		var chosen: Array = []
		for place in range(suspects.size()):
			if (choice >> place) & 1 == 1:
				chosen.append(suspects[place])
		for _turn in range(length if chosen.size() == length else 0):
			chosen.append(chosen.pop_front())
			tails.append(chosen.duplicate())
	return tails


func _follow_tails(tails: Array, rounds: Array) -> Array:
	for place in range(1, rounds.size()):
		var decks: Dictionary = {}
		var next_tails: Dictionary = {}
		for tail in tails:
			var dealt: Array = _deal(rounds[place], tail)
			decks[dealt] = true
			next_tails[_tail(dealt, rounds[place].overlap)] = true
		if decks.size() == 1:
			return _deal_forward(decks.keys()[0], rounds, place + 1)
		tails = next_tails.keys()
	return []


func _deal_forward(dealt: Array, rounds: Array, from: int) -> Array:
	for place in range(from, rounds.size()):
		dealt = _deal(rounds[place], dealt)
	return dealt


# `before` is the round before as it was really dealt, or just its tail.
func _deal(undealt: Dictionary, before: Array) -> Array:
	var cards: Array = undealt.shuffle.duplicate()
	# (a) No land docks twice running. A lone land cannot help it.
	if cards.size() > 1 and cards[0] == before.back():
		StableHash.swap(cards, 0, _repeat_swap(undealt))
	# (b) No land docks while it is still in from the round before.
	var tail: Array = _tail(before, undealt.old_overlap)
	for head in range(undealt.old_overlap):
		if cards[head] in tail:
			var candidates: Array = []
			for place in range(undealt.old_overlap, cards.size()):
				if not cards[place] in tail:
					candidates.append(place)
			var draw: int = StableHash.of(_seed, [undealt.number, SALT_OVERLAP, head])
			StableHash.swap(cards, head, candidates[StableHash.remainder(draw, candidates.size())])
	return cards


func _repeat_swap(undealt: Dictionary) -> int:
	var draw: int = StableHash.of(_seed, [undealt.number, SALT_REPEAT])
	return 1 + StableHash.remainder(draw, undealt.shuffle.size() - 1)


# The last max(M, 1) cards. The seam rules heed only the last one's place, so the rest are sorted.
func _tail(cards: Array, overlap: int) -> Array:
	var tail: Array = []
	for place in range(cards.size() - overlap, cards.size() - 1):
		tail.append(cards[place])
	tail.sort()
	tail.append(cards.back())
	return tail
