package main

import (
	"slices"
	"strings"
	"testing"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/serializers"
)

const (
	nilAndEmpty = "nil_and_empty_are_one"
	invalidUTF8 = "invalid_utf8_in_protobuf_becomes_a_replacement_for_each_byte"
	timesAreCut = "a_time_is_cut_when_it_is_made"
)

func TestAdjustedJSONNamesOnlyTheRulesThatChangedIt(t *testing.T) {
	set := serializers.New(apis.Scheme())
	// A ConfigMap whose data is {"\xe2\x80": "v"}.
	const cutOffKey = "k8s\x00\x0a\x0f\x0a\x02v1\x12\x09ConfigMap\x12\x09\x12\x07\x0a\x02\xe2\x80\x12\x01v"
	for _, c := range []struct {
		input, plain, adjusted string
		rules                  []string
	}{
		{`{"kind":"PodList","apiVersion":"v1"}`, `"items":null`, `"items":[]`, []string{nilAndEmpty}},
		{`{"kind":"PodList","apiVersion":"v1","items":[]}`, `"items":[]`, "", nil},
		{`{"kind":"Pod","apiVersion":"v1","spec":{"containers":[]}}`, `"containers":[]`, `"containers":null`, []string{nilAndEmpty}},
		{`{"kind":"Secret","apiVersion":"v1","data":{"a":null,"b":""}}`, `{"a":null,"b":""}`, `{"a":"","b":""}`, []string{nilAndEmpty}},
		{`{"kind":"Table","apiVersion":"meta.k8s.io/v1","rows":[{"cells":[[],{}]}]}`, `"cells":[[],{}]`, "", nil},
		{`{"kind":"APIVersions"}`, `{"kind":"APIVersions","versions":null`, "", nil},
		{cutOffKey, "{\"\ufffd\ufffd\":\"v\"}", "", nil},
		{
			`{"kind":"Secret","apiVersion":"v1","metadata":{"labels":{},"deletionTimestamp":"0001-01-01T00:00:00.5Z"}}`,
			`"0001-01-01T00:00:00Z"`, `"deletionTimestamp":null`, []string{timesAreCut},
		},
	} {
		got, ok := answer(set, []byte(c.input), "").(conversion)
		adjusted := got.Adjusted["json"]
		if !ok || !strings.Contains(string(got.JSON.Bytes), c.plain) ||
			!strings.Contains(string(adjusted.Bytes), c.adjusted) || !slices.Equal(adjusted.Differences, c.rules) {
			t.Errorf("%q gave %s, adjusted to %s by %q", c.input, got.JSON.Bytes, adjusted.Bytes, adjusted.Differences)
		}
	}
	got := answer(set, []byte(cutOffKey), "").(conversion).Adjusted["proto"]
	if !strings.Contains(string(got.Bytes), "\ufffd\ufffd") || !slices.Equal(got.Differences, []string{invalidUTF8}) {
		t.Errorf("protobuf was adjusted to %q by %q", got.Bytes, got.Differences)
	}
}

func TestOnlyUnregisteredKindsAreUnknown(t *testing.T) {
	set := serializers.New(apis.Scheme())
	for input, unknown := range map[string]bool{
		`{"kind":"Widget","apiVersion":"example.com/v1"}`: true,
		"k8s\x00\x0a\x07\x0a\x02v1\x12\x01X":              true,
		`{"kind":"Pod","apiVersion":"v1","spec":1}`:       false,
		`{"kind":"Pod"}`: false,
		"k8s\x00":        false,
		"":               false,
	} {
		if got, ok := answer(set, []byte(input), "").(refusal); !ok || got.UnknownKind != unknown {
			t.Errorf("%q gave %+v", input, got)
		}
	}
}
