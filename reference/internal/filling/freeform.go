package filling

import (
	"bytes"
	"encoding/json"
)

// rawJSON returns valid JSON text, spelled in ways that no encoder would choose.
func (s scalars) rawJSON() []byte {
	s.invalidUTF8 = false
	writer := rawWriter{scalars: s, spaced: s.chance(0.3)}
	writer.space()
	if s.chance(0.6) {
		writer.collection('{', '}', 3)
	} else {
		writer.value(3)
	}
	writer.space()
	return writer.text
}

type rawWriter struct {
	scalars
	spaced bool
	text   []byte
}

func (w *rawWriter) write(text string) {
	w.text = append(w.text, text...)
}

func (w *rawWriter) space() {
	if w.spaced {
		w.write(pick(w.Rand, "", "", " ", " ", "\n  ", "\t", "\r\n"))
	}
}

func (w *rawWriter) value(depth int) {
	switch roll := w.IntN(10); {
	case roll < 3 && depth > 0:
		w.collection('{', '}', depth)
	case roll < 5 && depth > 0:
		w.collection('[', ']', depth)
	case roll < 7:
		w.quoted()
	case roll < 8:
		w.write(pick(w.Rand, "null", "true", "false"))
	default:
		w.write(pick(w.Rand, "0", "-0", "7", "-12", "1.0", "0.10", "1e3", "1E+2", "2.5e-7",
			"9007199254740993", "18446744073709551616", "0.12345678901234567890123"))
	}
}

func (w *rawWriter) collection(opening, closing byte, depth int) {
	w.text = append(w.text, opening)
	w.space()
	for i := range w.IntN(4) {
		if i > 0 {
			w.write(",")
			w.space()
		}
		if opening == '{' {
			w.quoted()
			w.space()
			w.write(":")
			w.space()
		}
		w.value(depth - 1)
		w.space()
	}
	w.text = append(w.text, closing)
}

func (w *rawWriter) quoted() {
	if w.chance(0.4) {
		w.write(`"` + pick(w.Rand, "", ".", "f:spec", `k:{\"name\":\"a\"}`, "a < b && c > d", "\u2028\u2029",
			`\u003C`, `\u0041`, `\/`, `\\`, `\ud83d\ude00`, `a \" b`, "{ [ , ] }") + `"`)
		return
	}
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(w.scalars.text()); err != nil {
		panic(err) // Every string has a JSON form.
	}
	w.text = append(w.text, bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))...)
}

// cell returns a value for a Table cell, of the types that JSON decodes to.
func (s scalars) cell(depth int) any {
	switch roll := s.IntN(12); {
	case roll == 0 && depth > 0:
		list := make([]any, s.IntN(4))
		for i := range list {
			list[i] = s.cell(depth - 1)
		}
		return list
	case roll == 1 && depth > 0:
		object := map[string]any{}
		for _, key := range s.keys(s.IntN(4)) {
			object[key] = s.cell(depth - 1)
		}
		return object
	case roll == 2:
		return nil
	case roll == 3:
		return s.chance(0.5)
	case roll == 4 || roll == 5:
		return s.integer(64)
	case roll == 6 || roll == 7:
		return s.float()
	default:
		return s.text()
	}
}
