// Loops without calls, which Go's collector of garbage can only stop by SIGURG.
package main

import (
	"fmt"
	"runtime"
	"time"
)

func main() {
	for i := 0; i < 2; i++ {
		go func() {
			for {
			}
		}()
	}
	for i := 0; i < 10; i++ {
		time.Sleep(10 * time.Millisecond)
		runtime.GC()
	}
	fmt.Println("done")
}
