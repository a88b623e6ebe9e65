;! options: -O0 --cpu cortex-m4
;! also: -O2 --target aarch64-linux-gnu
;! show: nothing
;! trials: 4

; Casts between a very wide integer and small lanes go through words, and the last word is not full.
define i147 @swapped(i147 %x) {
  %lanes = bitcast i147 %x to <21 x i7>
  %last = extractelement <21 x i7> %lanes, i32 20
  %across = extractelement <21 x i7> %lanes, i32 9
  %once = insertelement <21 x i7> %lanes, i7 %last, i32 9
  %twice = insertelement <21 x i7> %once, i7 %across, i32 20
  %y = bitcast <21 x i7> %twice to i147
  ret i147 %y
}

define <20 x i16> @wide_lanes(<2 x i160> %x) {
  %y = bitcast <2 x i160> %x to <20 x i16>
  ret <20 x i16> %y
}
