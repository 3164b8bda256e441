open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t

let fail_at n stage = if n = stage then raise Not_found

let attempt n =
  let stage = ref 0 in
  (try
     stage := 1;
     fail_at n 1;
     stage := perform Ask;
     fail_at n 2;
     stage := !stage + 1;
     fail_at n 3;
     stage := 99
   with Not_found -> ());
  Printf.printf "%d %d\n" n !stage

let () = match for n = 1 to 4 do attempt n done with () -> () | effect Ask, k -> continue k 20
