package main

import (
	"fmt"
	"math/big"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

type quantityRequest struct {
	Text   string `json:"text"`
	Other  string `json:"other"`
	Factor int64  `json:"factor"`
}

type printed struct {
	Text   string          `json:"text"`
	Format resource.Format `json:"format"`
	// Exact is the value as digits without trailing zeros, "e" and an exponent; or "0".
	Exact string `json:"exact"`
}

type scaled struct {
	Go int64 `json:"go"`
	// Right is worked out with big numbers and rounded away from zero. It is null if it does not fit.
	Right *int64 `json:"right"`
}

type quantityAnswer struct {
	Parsed    printed `json:"parsed"`
	Canonical printed `json:"canonical"`
	Value     scaled  `json:"value"`
	Milli     scaled  `json:"milli"`
	Cmp       int     `json:"cmp"`
	Add       printed `json:"add"`
	Sub       printed `json:"sub"`
	Neg       printed `json:"neg"`
	Mul       printed `json:"mul"`
}

func answerQuantity(request quantityRequest) *quantityAnswer {
	parsed, err := resource.ParseQuantity(request.Text)
	if err != nil {
		return nil
	}
	other, err := resource.ParseQuantity(request.Other)
	check(err)
	// Even reading a Quantity can change its insides, so each question gets a copy.
	fresh := func() *resource.Quantity { return new(parsed.DeepCopy()) }
	after := func(change func(*resource.Quantity)) printed {
		q := fresh()
		change(q)
		return describe(q)
	}
	canonical := describe(fresh())
	number, suffix := fresh().CanonicalizeBytes(nil)
	canonical.Text = string(number) + string(suffix)
	return &quantityAnswer{
		Parsed:    describe(fresh()),
		Canonical: canonical,
		Value:     scaled{fresh().Value(), rightCount(fresh(), 1)},
		Milli:     scaled{fresh().MilliValue(), rightCount(fresh(), 1000)},
		Cmp:       fresh().Cmp(other.DeepCopy()),
		Add:       after(func(q *resource.Quantity) { q.Add(other.DeepCopy()) }),
		Sub:       after(func(q *resource.Quantity) { q.Sub(other.DeepCopy()) }),
		Neg:       after((*resource.Quantity).Neg),
		Mul:       after(func(q *resource.Quantity) { q.Mul(request.Factor) }),
	}
}

func describe(q *resource.Quantity) printed {
	result := printed{Text: q.String(), Format: q.Format, Exact: "0"}
	if !q.IsZero() {
		digits := q.AsDec().UnscaledBig().String()
		significant := strings.TrimRight(digits, "0")
		result.Exact = fmt.Sprintf("%se%d", significant, len(digits)-len(significant)-int(q.AsDec().Scale()))
	}
	return result
}

func rightCount(q *resource.Quantity, perUnit int64) *int64 {
	value, ok := new(big.Rat).SetString(describe(q).Exact)
	if !ok {
		// The exponent is huge. A small one was rounded when it was parsed.
		return nil
	}
	value.Mul(value, big.NewRat(perUnit, 1))
	count, remainder := new(big.Int).QuoRem(value.Num(), value.Denom(), new(big.Int))
	count.Add(count, big.NewInt(int64(remainder.Sign())))
	if !count.IsInt64() {
		return nil
	}
	return new(count.Int64())
}
