# StableHash64. Any change here breaks every save.
#
# GDScript has only signed integers. They wrap at 64 bits, as the hash needs, but a right
# shift and a remainder have to be made unsigned by hand.

# 0x9E3779B97F4A7C15 and 0xBF58476D1CE4E5B9. Written in hex, they would be clamped.
const GOLDEN = -7046029254386353131
const MULTIPLIER = -4658895280553007687
const LOW_63_BITS = 0x7FFFFFFFFFFFFFFF


# The hash's 64 bits, which read as a negative number half the time.
static func of(run_seed: int, parts: Array) -> int:
	assert(parts.size() > 0)
	var bits: int = run_seed ^ GOLDEN
	for part in parts:
		bits = _mixed(bits, part)
	return bits


# A shuffled copy, where step i draws from the hash `prefix` with i as one more part.
static func shuffled(items: Array, prefix: int) -> Array:
	var cards: Array = items.duplicate()
	for i in range(cards.size() - 1, 0, -1):
		swap(cards, i, remainder(_mixed(prefix, i), i + 1))
	return cards


static func swap(cards: Array, here: int, there: int) -> void:
	var card = cards[here]
	cards[here] = cards[there]
	cards[there] = card


# The remainder of a hash as an unsigned number. posmod(bits, count) is not the same.
static func remainder(bits: int, count: int) -> int:
	return (_shift_right(bits, 1) % count * 2 + (bits & 1)) % count


# A seed from its decimal digits. to_int() cannot read one of 2^63 or more.
static func parse(digits: String) -> int:
	var bits: int = 0
	for digit in digits.trim_prefix("-"):
		bits = bits * 10 + digit.to_int()
	return -bits if digits.begins_with("-") else bits


static func _mixed(bits: int, part: int) -> int:
	bits ^= part + GOLDEN + bits * 64 + _shift_right(bits, 2)
	bits *= MULTIPLIER
	return bits ^ _shift_right(bits, 31)


static func _shift_right(bits: int, places: int) -> int:
	var sign_bit: int = 1 << (63 - places) if bits < 0 else 0
	return ((bits & LOW_63_BITS) >> places) | sign_bit
