open Effect
open Effect.Deep

type _ Effect.t += Yield : int -> unit Effect.t
type tree = Leaf | Node of tree * int * tree
type stream = Done | More of int * (unit, stream) continuation

let rec build low high =
  if low > high then Leaf
  else
    let middle = (low + high) / 2 in
    Node (build low (middle - 1), middle, build (middle + 1) high)

let rec walk = function
  | Leaf -> ()
  | Node (left, x, right) -> walk left; perform (Yield x); walk right

let start tree = match walk tree with () -> Done | effect Yield x, k -> More (x, k)

let rec zip a b =
  match (a, b) with
  | More (x, ka), More (y, kb) ->
      Printf.printf "%d %d\n" x y;
      let a = continue ka () in
      zip a (continue kb ())
  | _ -> print_endline "0"

let () =
  let a = start (build 1 5) in
  zip a (start (build 11 17))
