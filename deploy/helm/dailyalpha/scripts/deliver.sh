folds=$(seq 0 $((FOLDS - 1)))
for fold in $folds; do
  until [ -d "$RUN/fold-$fold" ]; do echo "waiting for $RUN/fold-$fold"; sleep 30; done
done
for fold in $folds; do
  for bundle in "$RUN/fold-$fold"/*/*; do dailyalpha models add "$bundle"; done
done
