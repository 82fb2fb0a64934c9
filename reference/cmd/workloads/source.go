package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

var (
	apps       = strings.Fields("ledger gateway search mailer uploads sessions pricing reports shipping ranker archive webhooks")
	namespaces = strings.Fields("shop finance edge media tooling staging insights")
	nouns      = strings.Fields("backend bucket cache certificate channel cluster endpoint filter header index listener " +
		"member mirror partition peer policy pool queue quota replica route rule schedule shard snapshot stream target tenant token volume")
	properties = strings.Fields("address class count format interval limit mode name path port prefix priority region size timeout weight")
	verbs      = strings.Fields("selects limits replaces names overrides describes protects drains follows refreshes")
)

// A source makes the values of one workload. Each workload has its own, so
// that changing one leaves the bytes of the others alone.
type source struct {
	*rand.Rand
}

// Another seed gives inputs that nothing was tuned on.
var seed string

func newSource(workload string) *source {
	hash := fnv.New64a()
	hash.Write([]byte(workload + seed))
	return &source{rand.New(rand.NewPCG(1, hash.Sum64()))}
}

func pick[T any](s *source, choices ...T) T {
	return choices[s.IntN(len(choices))]
}

func (s *source) percent(chance int) bool {
	return s.IntN(100) < chance
}

func (s *source) hex(length int) string {
	digits := make([]byte, length)
	for i := range digits {
		digits[i] = "0123456789abcdef"[s.IntN(16)]
	}
	return string(digits)
}

func (s *source) uid() types.UID {
	return types.UID(strings.Join([]string{s.hex(8), s.hex(4), s.hex(4), s.hex(4), s.hex(12)}, "-"))
}

func (s *source) time() metav1.Time {
	return metav1.NewTime(time.Date(2026, 3, 1, 0, 0, s.IntN(30*24*3600), 0, time.UTC))
}

func (s *source) version() string {
	return fmt.Sprintf("%d.%d.%d", 1+s.IntN(4), s.IntN(10), s.IntN(10))
}

func (s *source) objectMeta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Namespace: namespace, UID: s.uid(),
		ResourceVersion: fmt.Sprint(100 + s.IntN(1800)), CreationTimestamp: s.time(),
	}
}

func listMeta() metav1.ListMeta {
	return metav1.ListMeta{ResourceVersion: "1999"}
}

func (s *source) camelName() string {
	return pick(s, nouns...) + capital(pick(s, properties...))
}

func capital(word string) string {
	return strings.ToUpper(word[:1]) + word[1:]
}

func (s *source) sentence() string {
	a, b, property, verb := pick(s, nouns...), pick(s, nouns...), pick(s, properties...), pick(s, verbs...)
	switch s.IntN(8) {
	case 0:
		return fmt.Sprintf("Defaults to %q when the %s has no %s.", b, a, property)
	case 1:
		return fmt.Sprintf("See https://docs.example.com/%s/%s for the %s.", a, b, property)
	case 2, 3:
		return fmt.Sprintf("If unset, each %s %s the %s of its own %s.", a, verb, property, b)
	default:
		return fmt.Sprintf("The %s %s %s the %s that it was last given.", a, property, verb, b)
	}
}

func (s *source) settingValue() string {
	return pick(s, "false", "16", "45s", "eu-north", "warn", "queue.tooling.svc.cluster.local:5672", "https://api.example.com/v2")
}

// quantities takes names and amounts in turn.
func quantities(pairs ...string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for i := 0; i < len(pairs); i += 2 {
		list[corev1.ResourceName(pairs[i])] = resource.MustParse(pairs[i+1])
	}
	return list
}

func nodeName(index int) string {
	return fmt.Sprintf("worker-%02d.rack-%c.dc.example.com", index, 'a'+index%3)
}

func nodeAddress(index int) string {
	return fmt.Sprintf("192.0.2.%d", index+1)
}
