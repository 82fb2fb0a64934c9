package filling

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A schema holds schemas once, which is enough to set each of its fields.
const completeNesting = 2

// complete sets every field, numbering the values as it goes.
type complete struct {
	shapes  shapes
	count   int
	nesting int
}

func (c *complete) next() int {
	c.count++
	return c.count
}

func (c *complete) text() string {
	return strconv.FormatInt(int64(c.next()), 36)
}

func (c *complete) rawJSON() []byte {
	return fmt.Appendf(nil, `{"%s":{}}`, c.text())
}

func (c *complete) fill(value reflect.Value) {
	switch shape := c.shapes.of(value.Type()); shape.form {
	case typeMetaForm:
		// Left empty on nested kinds, as servers do.
	case timeForm:
		n := int64(c.next())
		value.Field(0).Set(reflect.ValueOf(time.Unix(1_700_000_000+n, n*1000).UTC()))
	case quantityForm:
		value.Set(reflect.ValueOf(*resource.NewMilliQuantity(int64(c.next()), resource.DecimalSI)))
	case intOrStringForm:
		if c.count%2 == 0 {
			value.Set(reflect.ValueOf(intstr.FromInt32(int32(c.next()))))
		} else {
			value.Set(reflect.ValueOf(intstr.FromString(c.text())))
		}
	case rawJSONForm:
		setRaw(value, c.rawJSON())
	case unknownForm:
		value.Set(reflect.ValueOf(runtime.Unknown{
			TypeMeta:        runtime.TypeMeta{APIVersion: c.text(), Kind: c.text()},
			Raw:             c.rawJSON(),
			ContentEncoding: c.text(),
			ContentType:     runtime.ContentTypeJSON,
		}))
	case listOrSchemaForm:
		c.fill(value.Field(c.count % 2))
	case boolOrSchemaForm:
		c.fill(value.FieldByName("Allows"))
		c.fill(value.FieldByName("Schema"))
	default:
		c.fillPlain(value, shape)
	}
}

func (c *complete) fillPlain(value reflect.Value, shape *shape) {
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(int64(c.next()))
	case reflect.Uint8:
		value.SetUint(uint64(c.next() % 256))
	case reflect.Float64:
		value.SetFloat(float64(c.next()) + 0.5)
	case reflect.String:
		value.SetString(c.text())
	case reflect.Interface:
		value.Set(reflect.ValueOf(c.text()))
	case reflect.Pointer:
		c.fill(allocate(value))
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		c.fill(value.Index(0))
	case reflect.Map:
		element := reflect.New(value.Type().Elem()).Elem()
		c.fill(element)
		setEntry(value, c.text(), element)
	case reflect.Struct:
		if shape.recursive {
			c.nesting++
			defer func() { c.nesting-- }()
		}
		for _, i := range shape.fields {
			// A struct that is held by value cannot be what repeats without end.
			field := value.Field(i)
			if c.nesting < completeNesting || field.Kind() == reflect.Struct || !c.shapes.of(field.Type()).recursive {
				c.fill(field)
			}
		}
	default:
		panic(fmt.Sprintf("filling: no rule for type %s", value.Type()))
	}
}
