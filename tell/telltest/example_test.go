package telltest_test

import (
	"fmt"

	"github.com/checkins/checkins/tell"
	"github.com/checkins/checkins/tell/telltest"
)

func ExampleNotice() {
	fmt.Println(telltest.Notice().Body(tell.Format{}))
	// Output:
	// NW 402 now leaves at 14:05
	// Why you're hearing this: you asked “Tell me if my flight changes”
}
