// SPDX-License-Identifier: LGPL-2.1-or-later
// How the view model's learnt view is accepted and kept.
#include "elements/rig.h"
#include "model/files.h"

namespace ldoscene::test {
namespace {

class View : public testing::Test {
 protected:
  static constexpr Size kSize{320, 240};
  const Bytes usual_ = encode_jpeg(random_pixels(kSize, 1));
  const Bytes other_ = encode_jpeg(random_pixels(kSize, 2));
  const std::string file_ =
      scratch_folder() / testing::UnitTest::GetInstance()->current_test_info()->name();
  // Five frames a second are plenty, and keep the tests quick.
  const std::string view_ = "models=view interval=200000000 ";
  const std::string kept_view_ = view_ + "view-state-file=" + file_;

  void wait_for_file() const {
    for (int wait = 0; wait < 3000 && !std::filesystem::exists(file_); ++wait) {
      g_usleep(10000);
    }
  }
  void learn(Rig& rig) const { ASSERT_EQ(rig.play(usual_, 11).label(), "normal"); }
  std::string label_of_other(Rig& rig) const { return rig.play(other_, 6).label(); }
};

TEST_F(View, AMovedOneIsAcceptedOnTheActionSignal) {
  Rig rig(view_);
  learn(rig);
  EXPECT_EQ(rig.play(other_, 30).label(), "moved");
  g_signal_emit_by_name(rig.element(), "accept-view");
  EXPECT_EQ(rig.play(other_, 11).label(), "normal");
}

TEST_F(View, AMovedOneIsAcceptedAfterTheTimeSet) {
  Rig rig(view_ + "view-accept-after=10000000000");
  learn(rig);
  EXPECT_EQ(label_of_other(rig), "moved");
  EXPECT_EQ(rig.play(other_, 20).label(), "normal");
}

TEST_F(View, OutlastsSeeksNewStreamsStopsAndOtherModels) {
  Rig rig(view_);
  learn(rig);
  rig.flush();
  EXPECT_EQ(label_of_other(rig), "moved");
  rig.new_stream();
  EXPECT_EQ(label_of_other(rig), "moved");
  rig.restart();
  EXPECT_EQ(label_of_other(rig), "moved");
  rig.set("models", "view," + lines_model());
  EXPECT_EQ(label_of_other(rig), "moved");
}

TEST_F(View, OutlastsTheProcessInAStateFileWrittenOnceLearnt) {
  Rig first(kept_view_);
  learn(first);
  // The first never stops, as in a power cut.
  wait_for_file();
  Rig second(kept_view_);
  EXPECT_EQ(label_of_other(second), "moved");
}

TEST_F(View, AnAcceptedOneReplacesTheOneInTheFile) {
  {
    Rig rig(kept_view_);
    learn(rig);
    label_of_other(rig);
    g_signal_emit_by_name(rig.element(), "accept-view");
    rig.play(other_, 11);
  }
  Rig rig(kept_view_);
  EXPECT_EQ(rig.play(usual_, 6).label(), "moved");
}

TEST_F(View, TheFileIsLeftAloneForMinutesAndWrittenAtTheStop) {
  {
    Rig rig(kept_view_);
    learn(rig);
    wait_for_file();
    ASSERT_TRUE(std::filesystem::remove(file_));
    rig.play(encode_jpeg(random_pixels(kSize, 1, 12)), 120);
    EXPECT_FALSE(std::filesystem::exists(file_));
  }
  EXPECT_TRUE(std::filesystem::exists(file_));
}

TEST_F(View, AFileOfAnotherKindIsAnErrorAndStaysAsItIs) {
  write_atomically(file_, "my notes");
  const Launch run("videotestsrc num-buffers=1 ! ldoscene " + kept_view_);
  ASSERT_EQ(run.messages.errors.size(), 1U);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, file_, run.messages.errors[0]);
  {
    Rig rig(view_);
    rig.set("view-state-file", file_);
    learn(rig);
    EXPECT_EQ(rig.messages().warnings.size(), 1U);
  }
  EXPECT_EQ(read_whole_file(file_, 100), "my notes");
}

TEST_F(View, AMissingFolderIsAnErrorAtStartAndOneWarningLater) {
  const Launch run("videotestsrc num-buffers=1 ! ldoscene " + kept_view_ + "/view");
  EXPECT_EQ(run.messages.errors.size(), 1U);

  std::filesystem::create_directory(file_);
  Rig rig(kept_view_ + "/view");
  std::filesystem::remove(file_);
  learn(rig);
  gst_element_set_state(rig.element(), GST_STATE_READY);
  EXPECT_EQ(rig.messages().warnings.size(), 1U);
  std::filesystem::create_directory(file_);
  gst_element_set_state(rig.element(), GST_STATE_PLAYING);
}

}  // namespace
}  // namespace ldoscene::test
