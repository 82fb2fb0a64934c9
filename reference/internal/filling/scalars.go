package filling

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

// scalars makes leaf values, leaning towards those that codecs get wrong.
type scalars struct {
	*rand.Rand
	invalidUTF8 bool
}

func pick[T any](source *rand.Rand, choices ...T) T {
	return choices[source.IntN(len(choices))]
}

func (s scalars) chance(probability float64) bool {
	return s.Float64() < probability
}

func (s scalars) run(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[s.IntN(len(alphabet))]
	}
	return string(text)
}

func (s scalars) word(length int) string {
	return s.run("abcdefghijklmnopqrstuvwxyzABCXYZ0123456789-._/", length)
}

var awkwardFragments = []string{
	"<", ">", "&", "</a>", `"`, `'`, `\`, `\n`, `\u003c`, "/", " ", ":", ",", "{", "]",
	"\x00", "\x01", "\b", "\t", "\n", "\v", "\f", "\r", "\x1b", "\x1f", "\x7f",
	"\u0080", "\u0085", "\u00a0", "é", "ß", "\u07ff", "\u0800", "日本", "€",
	"\u2027", "\u2028", "\u2029", "\u202a", "\ud7ff", "\ue000", "\ufeff", "\ufffd", "\uffff",
	"\U00010000", "😀", "\U0010ffff",
}

// Cut-off sequences are here because decoders disagree on how many U+FFFD
// they are worth; the rest are stray, overlong, surrogate or too large.
var invalidFragments = []string{
	"\x80", "\xbf", "\xff", "\xfe\xff", "\xc3", "\xe2\x80", "\xf0\x9f\x98",
	"\xc0\xaf", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80",
}

func (s scalars) fragment() string {
	switch {
	case s.invalidUTF8 && s.chance(0.35):
		return pick(s.Rand, invalidFragments...)
	case s.chance(0.6):
		return pick(s.Rand, awkwardFragments...)
	default:
		return s.word(1 + s.IntN(4))
	}
}

// edgeLength is near the end of inline strings, or of one-byte length prefixes.
func (s scalars) edgeLength() int {
	if s.chance(0.8) {
		return 21 + s.IntN(5)
	}
	return 125 + s.IntN(5)
}

func (s scalars) text() string {
	switch roll := s.IntN(100); {
	case roll < 45:
		return s.word(1 + s.IntN(10))
	case roll < 50:
		return pick(s.Rand, "null", "true", "0", "1e3", "{}", "kind", "apiVersion", " ")
	case roll < 58:
		return s.word(s.edgeLength())
	case roll < 68:
		fragment := s.fragment()
		rest := s.edgeLength() - len(fragment)
		before := pick(s.Rand, rest, s.IntN(rest+1))
		return s.word(before) + fragment + s.word(rest-before)
	default:
		var text strings.Builder
		for range 1 + s.IntN(5) {
			text.WriteString(s.fragment())
		}
		return text.String()
	}
}

func (s scalars) bytes() []byte {
	length := 1 + s.IntN(9)
	if s.chance(0.2) {
		length = s.edgeLength()
	}
	data := make([]byte, length)
	for i := range data {
		data[i] = byte(s.Uint32())
	}
	return data
}

// integer returns a value that fits a signed integer of that many bits.
func (s scalars) integer(bits int) int64 {
	highest := int64(math.MaxInt64) >> (64 - bits)
	switch s.IntN(8) {
	case 0:
		return pick(s.Rand, highest, highest-1, -highest, -highest-1, -1)
	case 1: // Beside a power of two, where varints grow and doubles lose digits.
		return pick[int64](s.Rand, 1, -1) * (1<<s.IntN(bits-1) + s.Int64N(3) - 1)
	case 2, 3:
		return int64(s.Uint64()) >> (64 - bits + s.IntN(bits))
	default:
		return 1 + s.Int64N(300)
	}
}

func (s scalars) float() float64 {
	sign := pick(s.Rand, 1.0, 1.0, -1.0)
	switch s.IntN(6) {
	case 0: // Beside the points where printing changes style.
		return sign * pick(s.Rand, 0, 1e-6, math.Nextafter(1e-6, 0), 1e-7, 1e-10, 1e15, 1e20, 1e21,
			math.Nextafter(1e21, 0), 1<<53, 1<<63, 1<<64, math.MaxFloat64, math.SmallestNonzeroFloat64)
	case 1:
		return float64(s.integer(64))
	case 2:
		return sign * float64(s.IntN(100_000)) / 100
	case 3:
		return sign * float64(1+s.IntN(99)) * math.Pow10(s.IntN(40)-15)
	case 4:
		return sign * s.Float64() * math.Pow10(s.IntN(40)-15)
	default: // Any finite bit pattern.
		return sign * math.Float64frombits(s.Uint64N(math.Float64bits(math.Inf(1))))
	}
}

func (s scalars) instant() time.Time {
	first := time.Time{}.Unix()
	last := time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC).Unix()
	var seconds int64
	switch s.IntN(4) {
	case 0:
		leapDay := time.Date(2000, 2, 29, 0, 0, 0, 0, time.UTC).Unix()
		seconds = pick(s.Rand, first, first+1, -1, 0, 0, 1, leapDay, math.MaxInt32, math.MaxInt32+1, last)
	case 1:
		seconds = first + s.Int64N(last-first+1)
	default:
		seconds = 1_400_000_000 + s.Int64N(600_000_000)
	}
	nanos := pick(s.Rand, 0, 0, 1, 999, 1000, 500_000_000, 999_999_999, s.Int64N(1e9), s.Int64N(1e9))
	return time.Unix(seconds, nanos).UTC()
}

// quantity stays below 1000E and below 8Ei: past those Go corrupts the value.
func (s scalars) quantity() resource.Quantity {
	var suffix string
	var maxDigits int
	switch s.IntN(8) {
	case 0:
		return resource.MustParse(pick(s.Rand, "0", "-0", "0.0", "0Gi", "+7", "007", "7.", "3.125", "17.500", "3E3",
			"2.5e-2", "+1Ki", "01Mi", "1024Mi", "0.3Ki", "1000m", "0.1n", "-0.1n", "999E", "7Ei", "-7Ei",
			"9223372036854775807", "9223372036854775808", "-9223372036854775808"))
	case 1, 2:
		power := s.IntN(5)
		suffix, maxDigits = []string{"Ki", "Mi", "Gi", "Ti", "Pi"}[power], 15-3*power
	case 3:
		suffix, maxDigits = pick(s.Rand, "e", "E")+fmt.Sprintf(pick(s.Rand, "%d", "%+d"), s.IntN(37)-12), 20
	default:
		power := s.IntN(10)
		suffix, maxDigits = []string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}[power], 29-3*power
	}
	if s.chance(0.7) {
		maxDigits = min(maxDigits, 4)
	}
	const digits = "000123456789"
	number := pick(s.Rand, "", "", "", "", "-", "+") + s.run(digits, 1+s.IntN(maxDigits))
	if s.chance(0.35) {
		number += "." + s.run(digits, pick(s.Rand, 0, 1, 2, 3, 3, 6, 9, 12))
	}
	return resource.MustParse(number + suffix)
}
