package main

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// timeRequest is decoded from Text as JSON or, without it, from Seconds and Nanos as protobuf.
type timeRequest struct {
	Text    *string `json:"text"`
	Seconds int64   `json:"seconds"`
	Nanos   int32   `json:"nanos"`
}

type timeAnswer struct {
	Seconds int64           `json:"seconds"`
	Micros  int             `json:"micros"`
	JSON    json.RawMessage `json:"json"`
}

type durationAnswer struct {
	Nanos int64           `json:"nanos"`
	JSON  metav1.Duration `json:"json"`
}

type instant interface {
	json.Unmarshaler
	Unmarshal([]byte) error
}

func decodeInstant(request timeRequest, into instant) error {
	if request.Text != nil {
		return into.UnmarshalJSON(toJSON(*request.Text))
	}
	message, err := (&metav1.Timestamp{Seconds: request.Seconds, Nanos: request.Nanos}).Marshal()
	check(err)
	return into.Unmarshal(message)
}

func answerTime(request timeRequest) *timeAnswer {
	var decoded metav1.Time
	if decodeInstant(request, &decoded) != nil {
		return nil
	}
	return &timeAnswer{Seconds: decoded.Unix(), JSON: toJSON(decoded)}
}

func answerMicroTime(request timeRequest) *timeAnswer {
	var decoded metav1.MicroTime
	if decodeInstant(request, &decoded) != nil {
		return nil
	}
	return &timeAnswer{decoded.Unix(), decoded.Nanosecond() / int(time.Microsecond), toJSON(decoded)}
}

func answerDuration(text string) *durationAnswer {
	var decoded metav1.Duration
	if decoded.UnmarshalJSON(toJSON(text)) != nil {
		return nil
	}
	return &durationAnswer{decoded.Nanoseconds(), decoded}
}

func toJSON(value any) []byte {
	text, err := json.Marshal(value)
	check(err)
	return text
}
