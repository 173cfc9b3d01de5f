use std::sync::atomic::AtomicUsize;
use std::sync::mpsc;

use futures_util::FutureExt;

use super::*;

fn token(name: &str) -> Requester {
    Requester::new(name.into())
}

/// Starts a job, and abandons it once it runs. It ends when the sender is dropped.
fn occupy(queue: &Queue, requester: &Requester) -> mpsc::Sender<()> {
    let ((release, released), (begin, begun)) = (mpsc::channel(), mpsc::channel());
    let request = queue.run(requester, move || (begin.send(()), released.recv()));
    assert!(request.now_or_never().is_none());
    begun.recv().unwrap();
    release
}

#[tokio::test]
async fn a_panic_fails_its_own_request_and_costs_no_turn() {
    let (queue, a) = (Queue::with(1, PATIENCE), token("a"));
    assert!(queue.run::<()>(&a, || panic!("out of range")).await.unwrap_err().in_full().contains("out of range"));
    assert!(matches!(queue.map(&a, vec![1, 0], |divisor| 1 / divisor).await, Err(Error::Internal(_))));
    assert_eq!(queue.map(&a, vec![1, 2], |divisor| 2 / divisor).await.unwrap(), [2, 1]);
}

#[tokio::test]
async fn abandoned_work_counts_against_its_token_until_it_ends() {
    let (queue, heavy) = (Queue::with(1, Duration::from_millis(10)), token("heavy"));
    let running = occupy(&queue, &heavy);
    assert!(queue.run(&heavy, || ()).await.is_err_and(|error| matches!(error, Error::OverShare)));
    assert!(queue.run(&token("light"), || ()).await.is_ok());
    drop(running);
    assert!(queue.finish(&heavy, || ()).await.is_ok());
}

#[tokio::test]
async fn work_that_is_abandoned_while_it_waits_never_runs() {
    let (queue, a, ran) = (Queue::with(1, PATIENCE), token("a"), Arc::new(AtomicBool::new(false)));
    let (running, flag) = (occupy(&queue, &a), ran.clone());
    assert!(queue.run(&a, move || flag.store(true, Ordering::SeqCst)).now_or_never().is_none());
    drop(running);
    assert!(!queue.run(&a, move || ran.load(Ordering::SeqCst)).await.unwrap());
}

#[tokio::test]
async fn an_abandoned_list_stops_after_the_item_in_hand() {
    let (queue, a, count) = (Queue::with(1, PATIENCE), token("a"), Arc::new(AtomicUsize::new(0)));
    let (meeting, counter) = (Arc::new(std::sync::Barrier::new(2)), count.clone());
    let inside = meeting.clone();
    let mut list = Box::pin(queue.map(&a, vec![(); 100], move |()| {
        if counter.fetch_add(1, Ordering::SeqCst) == 0 {
            (0..2).for_each(|_| _ = inside.wait());
        }
    }));
    assert!((&mut list).now_or_never().is_none());
    meeting.wait();
    drop(list);
    meeting.wait();
    assert_eq!(queue.run(&a, move || count.load(Ordering::SeqCst)).await.unwrap(), 1);
}

#[tokio::test]
async fn a_long_list_keeps_its_order_and_lets_its_tokens_other_work_in() {
    let (queue, a, count) = (Queue::with(2, PATIENCE), token("a"), Arc::new(AtomicUsize::new(0)));
    let counter = count.clone();
    let list = queue.map(&a, Vec::from_iter(0..8), move |item| {
        std::thread::sleep(SLICE);
        counter.fetch_add(1, Ordering::SeqCst);
        item
    });
    let (list, done_before) = tokio::join!(biased; list, queue.run(&a, move || count.load(Ordering::SeqCst)));
    assert_eq!(list.unwrap(), Vec::from_iter(0..8));
    assert!(done_before.unwrap() < 8);
}

#[tokio::test]
async fn a_quota_counts_each_token_apart() {
    let (quota, a) = (Quota::new(1, 1), token("a"));
    let held = quota.take(&a).await.unwrap();
    let mut waiting = Box::pin(quota.take(&a));
    assert!((&mut waiting).now_or_never().is_none());
    assert!(quota.take(&a).now_or_never().unwrap().is_err_and(|error| matches!(error, Error::OverShare)));
    assert!(quota.take(&token("b")).now_or_never().unwrap().is_ok());
    drop(held);
    assert!(waiting.await.is_ok());
}
