package facts

import (
	"strings"
	"testing"

	"k8s-types/reference/schema/protofile"
)

func TestACorrectionAppliesOnce(t *testing.T) {
	for _, fix := range corrections {
		message := &protofile.Message{Name: fix.message}
		message.Options.Add(fix.option, fix.from)
		files := []*protofile.File{{Package: fix.protoPackage, Messages: []*protofile.Message{message}}}
		if fix.reason == "" || !fix.apply(files) || message.Options.Text(fix.option) != fix.to {
			t.Errorf("%+v gave %v", fix, message.Options)
		}
		if err := Correct(files); err == nil || !strings.Contains(err.Error(), fix.message+" no longer applies") {
			t.Errorf("%+v, with nothing left to fix, gave %v", fix, err)
		}
	}
}
